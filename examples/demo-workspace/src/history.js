export const brews = [];
