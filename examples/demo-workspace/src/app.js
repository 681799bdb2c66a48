import { start } from "./timer.js";

// TODO: remember the last tea.
document.querySelector("button").onclick = () => start("green");
