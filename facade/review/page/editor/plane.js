// Between the photo and a wall's square-on view, by the matrix that the server found.

export class Plane {
  constructor(
    rows = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
  ) {
    const [[a, b, c], [d, e, f], [g, h, i]] = rows;
    this.matrix = new DOMMatrix([a, d, 0, g, b, e, 0, h, 0, 0, 1, 0, c, f, 0, i]);
    this.inverse = this.matrix.inverse();
  }

  fromPhoto = (point) => through(this.matrix, point);

  toPhoto = (point) => through(this.inverse, point);

  /** `move` works on the wall, so that a shape keeps its perspective. */
  moved = (corners, move) => corners.map((corner) => this.toPhoto(move(this.fromPhoto(corner))));

  shifted = (corners, [dx, dy]) => this.moved(corners, ([x, y]) => [x + dx, y + dy]);

  box(corners) {
    const points = corners.map(this.fromPhoto);
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  }

  /** Clockwise from the top left. */
  rectangle = ([x0, y0, x1, y1]) =>
    [
      [x0, y0],
      [x1, y0],
      [x1, y1],
      [x0, y1],
    ].map(this.toPhoto);

  fitted(corners, [x0, y0, x1, y1]) {
    const [left, top, right, bottom] = this.box(corners);
    const [across, down] = [(x1 - x0) / (right - left), (y1 - y0) / (bottom - top)];
    return this.moved(corners, ([x, y]) => [x0 + (x - left) * across, y0 + (y - top) * down]);
  }
}

export const FLAT = new Plane();

export function through(matrix, [x, y]) {
  const point = matrix.transformPoint({ x, y });
  return [point.x / point.w, point.y / point.w];
}

export const minus = ([x, y], [u, v]) => [x - u, y - v];

export const between = ([x, y], [u, v]) => [(x + u) / 2, (y + v) / 2];
