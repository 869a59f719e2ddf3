import { Failure } from "../../base/failure";
import type { Box, Size } from "../../base/geometry";
import type { Arrangement } from "../controls";

export const MOST_TRACKS = 16;

export interface Shape {
  columns: number;
  rows: number;
}

const PLEASANT_ASPECT = 1.4;
const EMPTY_CELL_COST = 1.5;
const SMALLEST_CELL = 100;

/** Fills in what `forced` leaves open, so that `count` cells have a pleasant shape and few stay empty. */
export function gridShape(count: number, area: Size, forced: Partial<Shape>): Shape {
  const { columns, rows } = forced;
  if (columns) return { columns, rows: rows ?? Math.ceil(count / columns) };
  if (rows) return { columns: Math.ceil(count / rows), rows };
  return bestOf(shapesFor(count), count, area);
}

/** The best shape in which no cell stays empty. */
export function fullShape(count: number, area: Size): Shape {
  return bestOf(
    shapesFor(count).filter(({ columns, rows }) => columns * rows === count),
    count,
    area,
  );
}

function shapesFor(count: number): Shape[] {
  return Array.from({ length: count }, (_, index) => ({ columns: index + 1, rows: Math.ceil(count / (index + 1)) }));
}

function bestOf(shapes: Shape[], count: number, area: Size): Shape {
  const cost = (shape: Shape): number =>
    Math.abs(Math.log(area.width / shape.columns / (area.height / shape.rows) / PLEASANT_ASPECT)) +
    (EMPTY_CELL_COST * (shape.columns * shape.rows - count)) / Math.sqrt(count);
  return shapes.reduce((best, shape) => (cost(shape) < cost(best) ? shape : best));
}

export function shapeText({ columns, rows }: Shape): string {
  return `${columns}x${rows} grid`;
}

/** Refuses a grid whose cells no window could use. */
export function requireRoom(shape: Shape, area: Size): void {
  if (Math.min(area.width / shape.columns, area.height / shape.rows) >= SMALLEST_CELL) return;
  throw new Failure(
    `Nothing was done: in ${area.width}x${area.height}, a ${shapeText(shape)} has cells under ${SMALLEST_CELL} a side.`,
  );
}

/** The part of `area` that belongs to the cell at `index`. */
export function cellBox({ layout, columns, rows, cells }: Arrangement, area: Box, index: number): Box {
  if (layout === "grid") return part(area, index % columns, columns, Math.floor(index / columns), rows);
  if (index > 0) return part(area, 1, 2, index - 1, cells.length - 1);
  return part(area, 0, Math.min(cells.length, 2), 0, 1);
}

function part(area: Box, column: number, columns: number, row: number, rows: number): Box {
  const left = (index: number): number => area.x + Math.round((area.width * index) / columns);
  const top = (index: number): number => area.y + Math.round((area.height * index) / rows);
  return { x: left(column), y: top(row), width: left(column + 1) - left(column), height: top(row + 1) - top(row) };
}

/** Whether `box` takes up `cell`, but for gaps, borders and a title bar. */
export function fillsCell(box: Box, cell: Box): boolean {
  const near = (start: "x" | "y", side: "width" | "height"): boolean => {
    const slack = Math.min(cell[side] * 0.45, Math.max(64, cell[side] * 0.1));
    const shift = box[start] - cell[start];
    return Math.abs(shift) <= slack && Math.abs(shift + box[side] - cell[side]) <= slack;
  };
  return near("x", "width") && near("y", "height");
}

/** Puts `others` into the cells that `cells` leaves empty, first to last. */
export function fillEmpty<Item>(cells: readonly (Item | undefined)[], others: readonly Item[]): (Item | undefined)[] {
  const waiting = others.values();
  return cells.map((cell) => cell ?? waiting.next().value);
}

export function requireCapacity(shape: Shape, needed: number, what: string): void {
  const capacity = shape.columns * shape.rows;
  if (needed <= capacity) return;
  throw new Failure(`Nothing was done: a ${shapeText(shape)} has ${capacity} cells, too few for ${what}.`);
}
