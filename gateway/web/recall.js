// The arrow keys bring earlier commands back to the box, as in a shell, so that a slip needn't be typed all over again.

const MOST_KEPT = 50;

export class Recall {
  #earlier = [];
  #back = 0;
  #draft = "";

  constructor(box) {
    box.addEventListener("keydown", (event) => {
      const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      const back = this.#back + way;
      if (!way || event.isComposing || back < 0 || back > this.#earlier.length) return;
      event.preventDefault();
      if (this.#back === 0) this.#draft = box.value;
      this.#back = back;
      box.value = back ? this.#earlier.at(-back) : this.#draft;
    });
  }

  keep(text) {
    this.#earlier = [...this.#earlier.filter((one) => one !== text), text].slice(-MOST_KEPT);
    this.#back = 0;
  }
}
