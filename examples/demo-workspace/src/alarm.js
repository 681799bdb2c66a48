export const ring = () => new Audio("bell.ogg").play();
