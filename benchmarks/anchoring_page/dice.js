// Seeded chance, and the text that it makes up.

export const WORDS =
  `account active amber annual archive balance billing branch budget cancel change client confirm
  create daily delivery details draft export filter growth harbour history invite latest manage member monthly
  network open order overview payment pending plan preview profile project quota recent refund region report
  review save schedule search share status summary support team total update usage view weekly`.split(/\s+/);

export class Dice {
  #state;

  constructor(seed) {
    this.#state = [...seed].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 7);
  }

  below(limit) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  some(items, count) {
    const left = [...items];
    return Array.from(
      { length: Math.min(count, left.length) },
      () => left.splice(this.below(left.length), 1)[0],
    );
  }
}

export function otherDigits(text, dice) {
  return text.replace(/\d/g, () => dice.below(10));
}

export function otherWords(text, dice) {
  if (!/\p{L}/u.test(text)) return otherDigits(text, dice);
  return otherDigits(text, dice).replace(/\p{L}+/gu, () => dice.pick(WORDS));
}
