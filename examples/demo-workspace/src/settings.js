export const settings = { volume: 0.5 };
