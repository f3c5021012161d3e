import { follow, onLineClick } from "./verdicts.js";

const result = document.getElementById("result");
const lines = document.querySelectorAll(".listing code");

onLineClick(result, (number) => {
  lines.forEach((line, index) => line.classList.toggle("marked", index === number - 1));
  lines[number - 1]?.scrollIntoView({ block: "center" });
});
follow(result);
