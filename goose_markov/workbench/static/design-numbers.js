// Reading the numbers that are typed into the Design tab's form.

const MOST_VALUES = 1000;
const NUMBER = String.raw`-?(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,2})?`;

/** What is wrong with a field, in words. */
export class Mistake extends Error {
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

/** Without the digits that only binary arithmetic would add. */
export function tidy(number) {
  return Number(number.toPrecision(10));
}

/** The number in a field, which must pass `isFit`. Otherwise the mistake says `remedy`. */
export function numberIn(field, remedy, isFit = () => true, unit = "") {
  const typed = field.value.replace("−", "-").trim();
  const bare = unit && typed.endsWith(unit) ? typed.slice(0, -unit.length).trim() : typed;
  if (!new RegExp(`^${NUMBER}$`).test(bare) || Math.abs(bare) >= 1e15 || !isFit(Number(bare))) throw new Mistake(field, remedy);
  return tidy(Number(bare));
}

/** The numbers of a list such as "2, 4" or "20 to 30, 35". That is the field's text, unless another is given. */
export function numbersIn(field, remedy, { isFit = () => true, text = field.value }) {
  const items = text.replaceAll("−", "-").split(/,|\band\b/).map((item) => item.trim()).filter(Boolean);
  const numbers = items.flatMap((item) => {
    if (new RegExp(`^${NUMBER}$`).test(item)) return [Number(item)];
    const [, first, last] = item.match(/^(-?\d+)\s*(?:to|\.\.|–|-)\s*(-?\d+)$/) ?? [];
    if (!(last - first >= 0)) throw new Mistake(field, remedy);
    return Array.from({ length: Math.min(last - first, MOST_VALUES) + 1 }, (_, at) => Number(first) + at);
  });
  if (!numbers.every(isFit)) throw new Mistake(field, remedy);
  if (numbers.length > MOST_VALUES) throw new Mistake(field, `Give at most ${MOST_VALUES.toLocaleString("en")} numbers.`);
  return [...new Set(numbers)];
}
