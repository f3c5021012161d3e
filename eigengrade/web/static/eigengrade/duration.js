const two = (number) => String(Math.floor(number)).padStart(2, "0");

// As a countdown shows it: 05:09, or 1:05:09.
export function asClock(seconds) {
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
  return `${hours}${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}
