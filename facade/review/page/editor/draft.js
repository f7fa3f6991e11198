// One photo's drawing: its history, and saving each state of it. A state is never changed.

import * as api from "../api.js";
import { say } from "../dom.js";
import { folder, updateCard } from "../folder.js";
import { withKeys } from "./edits.js";

const RETRY_MS = 2000;

export class Draft {
  walls = new Map(); // what the server measured, by each wall's key
  holders = new Map(); // the key of each opening's wall, by its own
  trouble = null; // why it is not saved
  settled = Promise.resolve(); // once all that can be saved has been
  #history;
  #at = 0;
  #saved;
  #retry;

  constructor(photo, onChange) {
    Object.assign(this, { photo, onChange, name: photo.name, revision: photo.revision });
    this.#saved = stateOf(photo);
    this.#history = [this.#saved];
    this.#takeFigures(photo, this.drawing);
  }

  get state() {
    return this.#history[this.#at];
  }

  get drawing() {
    return this.state.drawing;
  }

  get isSaved() {
    return this.state === this.#saved && !this.trouble;
  }

  get canUndo() {
    return this.#at > 0;
  }

  get canRedo() {
    return this.#at < this.#history.length - 1;
  }

  /** Changes in a row that name the same `gesture` are undone as one. */
  change(drawing, gesture) {
    this.enter({ ...this.state, drawing, isOriginal: false, gesture });
  }

  enter(state) {
    if (!state.gesture || state.gesture !== this.state.gesture) this.#at += 1;
    this.#history.splice(this.#at, Infinity, state);
    this.save();
  }

  step(by) {
    this.#at += by;
    this.save();
  }

  async revert() {
    this.enter(stateOf(await api.openOriginal(this.name)));
  }

  /** Another view of a panorama. It is no edit, so it takes the present state's place. */
  look(wanted) {
    this.settled = this.settled.then(() => this.#look(wanted)).catch((error) => say(error.message));
  }

  async #look(wanted) {
    const old = this.state;
    const photo = await api.look(this.name, { drawing: old.drawing, view: old.view, ...wanted });
    if (this.state !== old || !this.isSaved) return;
    const drawing = withKeys(photo.drawing, old.drawing);
    this.#saved = this.#history[this.#at] = {
      ...old,
      drawing,
      view: photo.view,
      hidden: photo.hidden,
    };
    this.#takeFigures(photo, drawing);
    this.onChange(this);
  }

  /** After a conflict. The other version is kept in the history, so that undo reaches it. */
  async resolve(keepsMine) {
    const [mine, photo] = [this.state, await api.open(this.name)];
    Object.assign(this, { revision: photo.revision, trouble: null });
    this.#saved = stateOf(photo);
    this.#takeFigures(photo, this.#saved.drawing);
    this.enter(this.#saved);
    if (keepsMine) this.enter({ ...mine });
  }

  save() {
    this.onChange(this);
    this.settled = this.settled.then(() => this.#send());
  }

  async #send() {
    if (this.isSaved || this.trouble?.status === api.CONFLICT) return;
    const { state, revision } = this;
    const edit = {
      folder: folder.path,
      revision,
      drawing: state.drawing,
      is_original: state.isOriginal,
    };
    clearTimeout(this.#retry);
    try {
      const answer = await api.save(this.name, edit);
      Object.assign(this, { revision: answer.revision, trouble: null });
      this.#saved = state;
      this.#takeFigures(answer, state.drawing);
      updateCard(answer.card);
    } catch (error) {
      this.#handle(error);
    }
    this.onChange(this);
  }

  #handle(error) {
    if (error.status === api.INVALID && this.canUndo) {
      say(`That was not taken: ${error.message}`);
      this.#history.splice(this.#at);
      this.step(-1);
    } else {
      this.trouble = error;
      this.#retry = setTimeout(() => this.save(), RETRY_MS);
    }
  }

  #takeFigures({ walls, holders, withoutOutline, notes, plan }, drawing) {
    const keys = drawing.walls.map((wall) => wall.key);
    const keyOf = (number) => keys[walls.findIndex((wall) => wall?.figures.wall === number)];
    this.walls = new Map(keys.map((key, index) => [key, walls[index]]));
    this.holders = new Map(drawing.objects.map(({ key }, index) => [key, keyOf(holders[index])]));
    Object.assign(this, { withoutOutline, notes, plan });
  }
}

export const stateOf = ({ drawing, isOriginal, view, hidden }) => ({
  drawing: withKeys(drawing),
  isOriginal,
  view,
  hidden,
});
