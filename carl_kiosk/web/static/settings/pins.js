// Where the button and the LED are wired, in the numbers of the wiring picture.

import { field } from "./field.js";

export const PINS = ["button.led_pin", "button.pin"];
const USUAL = { "button.led_pin": "27", "button.pin": "17" };
/** Each GPIO's place on the header. */
const PLACES = [
  27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18,
  22, 37, 13,
];

export function pins({ settings }) {
  return PINS.map((id) => {
    const all = PLACES.map((at, gpio) => ({ value: `${gpio}`, name: `Pin ${at} (GPIO ${gpio})` }));
    const [usual] = all.splice(USUAL[id], 1);
    const first = { ...usual, name: `${usual.name}, the usual` };
    return field(settings.get(id), [{ value: "", name: "None" }, first, ...all]);
  });
}
