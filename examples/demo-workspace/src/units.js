export const toFahrenheit = (celsius) => celsius * 1.8 + 32;
