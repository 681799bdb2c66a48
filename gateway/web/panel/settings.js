// The settings, which this browser keeps. Only what the user changed is kept, so the server's defaults still apply.

import { byId } from "../elements.js";

const KEY = "saychain.settings";
const OF_THE_PAGE = { aloud: true, listenAtOnce: false, theme: "light dark" };

function stored() {
  try {
    return { ...JSON.parse(localStorage.getItem(KEY)) };
  } catch {
    return {};
  }
}

export class Settings {
  #form = byId("preferences");
  #chosen = stored();
  #inForce = null;

  constructor(connection, onChange) {
    Object.assign(this, { connection, onChange });
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#form.oninput = () => this.#drawFigures();
    this.#form.onchange = ({ target }) => this.#change(target);
    this.#form.onreset = (event) => {
      event.preventDefault();
      this.#chosen = {};
      this.#keep({});
      connection.reopen(); // Preferences last for a connection.
    };
    this.draw();
  }

  get values() {
    const own = Object.keys(OF_THE_PAGE).map((name) => [name, this.#chosen[name] ?? OF_THE_PAGE[name]]);
    return { ...this.#inForce, ...Object.fromEntries(own) };
  }

  connected() {
    this.#inForce = null;
    const forServer = Object.entries(this.#chosen).filter(([name]) => !(name in OF_THE_PAGE));
    // The first can't be refused, so the socket joins its session, and the form is filled, whatever was stored.
    this.connection.send({ type: "preferences" });
    if (forServer.length > 0) this.connection.send({ type: "preferences", ...Object.fromEntries(forServer) });
  }

  // The server's answer, or its word of a change made by voice. So nothing that it refused is ever kept.
  take({ type: _, ...inForce }) {
    const known = Object.entries(inForce).filter(([name]) => name in this.#form.elements);
    const changed = known.filter(([name, value]) => this.#inForce && this.#inForce[name] !== value);
    this.#inForce = Object.fromEntries(known);
    this.#keep(Object.fromEntries(changed));
  }

  draw() {
    const { values } = this;
    for (const control of this.#form.querySelectorAll("[name]")) {
      control.disabled = !(control.name in values);
      control[control.type === "checkbox" ? "checked" : "value"] = values[control.name] ?? "";
    }
    document.documentElement.style.colorScheme = values.theme;
    this.#drawFigures();
  }

  #drawFigures() {
    for (const figure of this.#form.querySelectorAll("[data-for]")) {
      figure.textContent = `${this.#form.elements[figure.dataset.for].value}×`;
    }
  }

  #change(control) {
    const value = { checkbox: control.checked, range: control.valueAsNumber }[control.type] ?? control.value.trim();
    if (control.name in OF_THE_PAGE) this.#keep({ [control.name]: value });
    else if (!this.connection.send({ type: "preferences", [control.name]: value })) this.draw();
  }

  #keep(changes) {
    Object.assign(this.#chosen, changes);
    localStorage.setItem(KEY, JSON.stringify(this.#chosen));
    this.draw();
    this.onChange();
  }
}
