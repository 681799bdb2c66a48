export const teas = { green: 120, black: 240, oolong: 180 };
