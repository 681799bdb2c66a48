import { show } from "./display.js";
import { teas } from "./teas.js";

export const start = (tea) => setTimeout(() => show("Ready"), teas[tea] * 1000);
