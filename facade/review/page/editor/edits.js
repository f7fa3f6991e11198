// Each edit takes a drawing and gives a new one. Walls and objects are told apart by their `key`.

let lastKey = 0;

export const keyed = (shape) => ({ ...shape, key: ++lastKey });

/** New ones, or those of the shapes of `like`. */
export function withKeys({ walls, objects }, like) {
  const give = (shapes, others) =>
    shapes.map((shape, at) => ({ ...shape, key: others?.[at].key ?? ++lastKey }));
  return { walls: give(walls, like?.walls), objects: give(objects, like?.objects) };
}

const changed = (shapes, key, change) =>
  shapes.map((shape) => (shape.key === key ? { ...shape, ...change(shape) } : shape));

const without = (shapes, key) => shapes.filter((shape) => shape.key !== key);

/** A changed wall is no longer confirmed, unless the change says so. */
export function changeWall(drawing, key, change = () => ({})) {
  const status = (wall) => (wall.status === "rejected" ? "rejected" : "corrected");
  const walls = changed(drawing.walls, key, (wall) => ({ status: status(wall), ...change(wall) }));
  return { ...drawing, walls };
}

const drawn = (corners) => ({ corners, origin: "labels", score: 1, view: null });

export const setCorners = (drawing, key, corners, view) =>
  changeWall(drawing, key, (wall) => ({
    outline: { ...wall.outline, ...drawn(corners) },
    view: view ?? wall.view,
  }));

export const newWall = (corners, view) =>
  keyed({ outline: drawn(corners), status: "corrected", given: {}, view });

export const addWall = (drawing, wall) => ({ ...drawing, walls: [...drawing.walls, wall] });

export const removeWall = (drawing, key) => ({ ...drawing, walls: without(drawing.walls, key) });

export function makeMain(drawing, key) {
  const { walls } = changeWall(drawing, key, () => ({ status: "corrected" }));
  return { ...drawing, walls: [walls.find((wall) => wall.key === key), ...without(walls, key)] };
}

/** Neither half keeps a typed size or the model's storeys, which were those of the whole. */
export function splitWall(drawing, key, [larger, smaller], view) {
  const halved = changeWall(drawing, key, (wall) => ({
    outline: drawn(larger),
    given: { ...wall.given, width_m: null, height_m: null },
  }));
  return addWall(halved, newWall(smaller, view));
}

export const setFact = (drawing, key, name, value) =>
  changeWall(drawing, key, (wall) =>
    name === "storeys" ? { storeys: value } : { given: { ...wall.given, [name]: value } },
  );

export const addObject = (drawing, object) => ({
  ...drawing,
  objects: [...drawing.objects, object],
});

export const removeObject = (drawing, key) => ({
  ...drawing,
  objects: without(drawing.objects, key),
});

export const changeObject = (drawing, key, change) => ({
  ...drawing,
  objects: changed(drawing.objects, key, () => change),
});
