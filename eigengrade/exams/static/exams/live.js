import { getFrom } from "../eigengrade/post.js";

const EVERY = 5000;
const box = document.getElementById("candidates");

setTimeout(async function refresh() {
  const { text } = await getFrom("?part");
  document.getElementById("stale").hidden = text !== null;
  if (text !== null) {
    const { scrollLeft } = box.querySelector(".sheet");
    box.innerHTML = text;
    box.querySelector(".sheet").scrollLeft = scrollLeft;
  }
  setTimeout(refresh, EVERY);
}, EVERY);
