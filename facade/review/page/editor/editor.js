// What is being edited: the photo, its chosen wall, corner or opening, and the tool in hand.

import * as api from "../api.js";
import { byId, say } from "../dom.js";
import { allSettled, draftOf } from "./drafts.js";
import { changeWall } from "./edits.js";
import { FLAT, Plane } from "./plane.js";
import { Stage } from "./stage.js";

const planes = new WeakMap();

class Editor {
  photo = new Stage(byId("photo"));
  frontal = new Stage(byId("frontal"));
  draft = null;
  queue = []; // the photos' names, as the overview had them
  preview = null; // the drawing while something is dragged
  tool = null;
  cursor = [0, 0];
  corner = null;
  lastEdited = null; // a draft, so that undo can go back to it
  render = () => {};
  #wallKey;
  #objectKey;
  #wanted;

  async open(name, chosenNames) {
    if (!this.queue.length) this.queue = chosenNames();
    if (!this.queue.includes(name)) this.queue.unshift(name);
    this.#wanted = name;
    const draft = await draftOf(name).catch((error) => {
      say(error.message);
      location.hash = this.draft ? api.editorLink(this.draft.name) : "";
    });
    if (!draft || this.#wanted !== name) return;
    Object.assign(this, { draft, tool: null, preview: null });
    this.goTo(this.drawing.walls.find(this.needsCheck) ?? this.drawing.walls[0]);
    this.cursor = this.photo.toPhoto(this.photo.middle);
    this.photo.root.focus();
    await this.#prefetch(this.queue[this.place + 1]);
  }

  async close() {
    Object.assign(this, { draft: null, queue: [] });
    this.#wanted = null;
    await allSettled();
  }

  async #prefetch(name) {
    if (name === undefined) return;
    const { photo } = await draftOf(name);
    if (!photo.problem)
      Object.assign(new Image(), { src: api.picture(photo, "screen", photo.view) }).decode();
  }

  get place() {
    return this.queue.indexOf(this.draft.name);
  }

  /** Past either end of the queue lies the overview. */
  turn(by) {
    this.#wanted = this.queue[this.queue.indexOf(this.#wanted) + by];
    location.hash = this.#wanted === undefined ? "" : api.editorLink(this.#wanted);
  }

  /** A key that comes now was not meant for the photo that is still shown. */
  get isTurning() {
    return !this.draft || this.#wanted !== this.draft.name;
  }

  get drawing() {
    return this.preview ?? this.draft.drawing;
  }

  get wall() {
    return this.drawing.walls.find(({ key }) => key === this.#wallKey) ?? this.drawing.walls[0];
  }

  get object() {
    return this.drawing.objects.find(({ key }) => key === this.#objectKey);
  }

  /** Of a panorama. Null in any other photo. */
  get view() {
    return this.draft.state.view;
  }

  isInView = (shape) => !this.view || JSON.stringify(shape.view) === JSON.stringify(this.view);

  goTo(wall) {
    this.choose({ wall });
    if (this.view && wall) this.draft.look({ wall: this.drawing.walls.indexOf(wall) });
  }

  choose({ wall = this.wall, object = null, corner = null }) {
    [this.#wallKey, this.#objectKey, this.corner] = [wall?.key, object?.key, corner];
    this.render();
  }

  chooseObject(object) {
    const wall = this.drawing.walls.find(({ key }) => key === this.holderOf(object));
    this.choose({ wall, object });
  }

  measured = (wall) => this.draft.walls.get(wall?.key);

  figuresOf = (wall) => this.measured(wall)?.figures;

  needsCheck = (wall) =>
    wall.status !== "rejected" && (wall.status !== "confirmed" || !!this.figuresOf(wall)?.check);

  nameOf = (wall) => `${this.figuresOf(wall)?.wall ?? "✕"}`;

  /** The key of its wall. Until the server has said, a new one is on the chosen wall. */
  holderOf = ({ key }) =>
    this.draft.holders.has(key) ? this.draft.holders.get(key) : this.wall?.key;

  planeOf = (object) => this.wallPlane({ key: this.holderOf(object), view: object.view });

  wallPlane(wall = this.wall) {
    const measured = wall && this.isInView(wall) && this.measured(wall);
    if (measured && !planes.has(measured)) planes.set(measured, new Plane(measured.toFrontal));
    return measured ? planes.get(measured) : FLAT;
  }

  commit(drawing, gesture) {
    [this.preview, this.lastEdited] = [null, this.draft];
    this.draft.change(drawing, gesture);
  }

  /** Its wall counts as corrected too. */
  commitObject(object, drawing, gesture) {
    if (!this.draft.withoutOutline) {
      return this.commit(changeWall(drawing, this.holderOf(object)), gesture);
    }
    say("Draw the wall's outline first, with D");
    this.preview = null;
    this.render();
  }
}

export const editor = new Editor();
