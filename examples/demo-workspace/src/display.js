export const show = (text) => (document.querySelector("output").textContent = text);
