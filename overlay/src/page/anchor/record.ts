// An element's record is the row or card whose words tell it from its twins.
import { ROW } from "../describe/container";
import { hasNumber } from "./likeness";
import { countWhile, isInside, type Spot, type Survey } from "./survey";

const MOST_WORDS = 5;
/** How many phrases on each side of the element its words are chosen from. */
const REACH = 12;
/** On each side. */
const MOST_RIVALS = 100;

interface Found {
  record: Spot;
  words: string[];
  size: number;
}

/** The nearest ancestor with words of its own that is one of a series, or that keeps a twin out. */
export function recordOf(spot: Spot, twins: Spot[], survey: Survey): Found {
  const middle = countWhile(twins, ({ index }) => index < spot.index);
  const nearTwins = twins.slice(Math.max(0, middle - MOST_RIVALS), middle + MOST_RIVALS);
  const twinsIn = (around: Spot): number => nearTwins.filter((twin) => isInside(twin, around)).length;
  for (let around = spot.parent; around; around = around.parent) {
    const series = seriesOf(around, survey);
    const keepsTwinOut = around.parent ? twinsIn(around.parent) > twinsIn(around) : twins.length > 0;
    const size = sizeAround(spot, around);
    if (!size || (!series.length && !keepsTwinOut)) continue;
    const record = recordAround(spot, size);
    const outside = nearTwins.filter((twin) => !isInside(twin, record));
    const rivals = [...series, ...outside.map((twin) => recordAround(twin, size))];
    const words = wordsOnlyIn(record, spot, rivals, survey);
    if (words.length) return { record, words, size };
  }
  return { record: survey.root, words: [], size: 0 };
}

/** The ancestor that is nearest in size to an anchor's record, or the whole page if it had none. */
export function recordAround(spot: Spot, size: number): Spot {
  const misfit = (around: Spot): number => Math.abs(Math.log(sizeAround(spot, around) / size));
  let record = spot;
  for (let around = spot.parent; around; around = around.parent) {
    if (!size || misfit(around) < misfit(record)) record = around;
    if (size && sizeAround(spot, around) >= size) break;
  }
  return record;
}

/** Where a phrase is in a record, apart from the element's own text. */
export function positionIn(record: Spot, spot: Spot, phrase: string, survey: Survey): number | undefined {
  const positions = survey.positionsOf(phrase);
  const firstIn = (start: number, end: number): number | undefined => {
    const position = positions[countWhile(positions, (each) => each < start)];
    return position !== undefined && position < end ? position : undefined;
  };
  return firstIn(record.start, spot.start) ?? firstIn(spot.end, record.end);
}

/** How many namesakes come before an element in its record, and how many after. */
export function rankAmong(namesakes: Spot[], spot: Spot, record: Spot): { before: number; after: number } {
  const upTo = (limit: number): number => countWhile(namesakes, ({ index }) => index < limit);
  return { before: upTo(spot.index) - upTo(record.index), after: upTo(record.next) - upTo(spot.next) };
}

function sizeAround(spot: Spot, around: Spot): number {
  return around.end - around.start - (spot.end - spot.start);
}

/** The siblings that are built like a row or card. */
function seriesOf(spot: Spot, { spots }: Survey): Spot[] {
  const { parent, element, tag } = spot;
  if (!parent || element.matches("td, th")) return [];
  const isRow = element.matches(ROW);
  const kindOf = (each: Spot): string | undefined => each.element.classList[0];
  const series: Spot[] = [];
  for (let each = spots[parent.index + 1]; each && each.index < parent.next; each = spots[each.next])
    if (each !== spot && each.tag === tag && (isRow || kindOf(each) === kindOf(spot))) series.push(each);
  return series;
}

/** The rarest first, and of those the nearest. Numbers come last, because they change by themselves. */
function wordsOnlyIn(record: Spot, spot: Spot, rivals: Spot[], survey: Survey): string[] {
  const near = Array.from({ length: REACH }, (_, distance) => [
    spot.start - distance - 1,
    spot.end + distance,
  ])
    .flat()
    .filter((position) => position >= record.start && position < record.end)
    .flatMap((position) => survey.phrases[position] ?? []);
  const isIn = (rival: Spot, phrase: string): boolean => {
    const positions = survey.positionsOf(phrase);
    return (positions[countWhile(positions, (each) => each < rival.start)] ?? rival.end) < rival.end;
  };
  const cost = (phrase: string): number => survey.positionsOf(phrase).length + Number(hasNumber(phrase));
  const phrases = [...new Set(near)].sort((a, b) => cost(a) - cost(b));
  const own = phrases.filter((phrase) => !rivals.some((rival) => isIn(rival, phrase)));
  return own.slice(0, MOST_WORDS);
}
