// A pane that shows the photo through a plane, with zoom and pan.

import { fill, html, svg } from "../dom.js";
import { FLAT, through } from "./plane.js";

const MARGIN = 22; // pixels around what is fitted, in which its corners can still be reached
const ZOOMS = [0.4, 60]; // of the fitted view

export class Stage {
  plane = FLAT;
  view = new DOMMatrix(); // from the plane to the pane
  onMove = () => {};
  #image = html("img");
  #shapes = svg("g");
  #handles = svg("g");
  #notice = html("p", { class: "notice" });
  #picture = null;
  #span = [1, 1];
  #fitted = 1;

  constructor(root) {
    this.root = root;
    root.append(this.#image, svg("svg", {}, this.#shapes, this.#handles), this.#notice);
    new ResizeObserver(() => this.fit()).observe(root);
  }

  get scale() {
    return this.view.a;
  }

  /** `picture` has a `size`, and the addresses of a `screen` copy and a `full` one. */
  show(picture, plane, span, notice) {
    Object.assign(this.#notice, { textContent: notice, hidden: !notice });
    const isNew = picture?.screen !== this.#picture?.screen;
    const isSameView = String([plane.matrix, span]) === String([this.plane.matrix, this.#span]);
    if (isNew) this.#load(picture);
    if (isSameView && !isNew) return;
    [this.plane, this.#span] = [plane, span];
    this.#setView(this.#fittingView());
  }

  draw(shapes, handles) {
    const drawn = this.#shapes.children;
    if (shapes.length !== drawn.length) fill(this.#shapes, shapes);
    else shapes.forEach((shape, at) => shape === drawn[at] || drawn[at].replaceWith(shape));
    fill(this.#handles, handles);
  }

  toPane = (point) => through(this.view, this.plane.fromPhoto(point));

  toPhoto = (point) => this.plane.toPhoto(through(this.view.inverse(), point));

  pointer({ clientX, clientY }) {
    const { left, top } = this.root.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  get middle() {
    return [this.root.clientWidth / 2, this.root.clientHeight / 2];
  }

  fit() {
    this.#move(this.#fittingView());
  }

  pan([dx, dy]) {
    this.#move(new DOMMatrix().translate(dx, dy).multiply(this.view));
  }

  zoom(factor, [x, y] = this.middle) {
    const [least, most] = ZOOMS.map((limit) => (limit * this.#fitted) / this.scale);
    const by = Math.min(Math.max(factor, least), most);
    this.#move(new DOMMatrix().scale(by, by, 1, x, y).multiply(this.view));
    const isEnlarged = this.scale * this.#picture?.size[0] > 1.3 * this.#image.naturalWidth;
    if (isEnlarged && this.#image.naturalWidth < this.#picture.size[0]) this.#sharpen();
  }

  /** Pans only if the photo's point is out of sight. */
  reveal(point) {
    const [[x, y], [u, v]] = [this.toPane(point), this.middle];
    if (Math.abs(x - u) > u || Math.abs(y - v) > v) this.pan([u - x, v - y]);
  }

  #fittingView() {
    const [[width, height], [x, y]] = [this.#span, this.middle];
    this.#fitted = Math.max(2 * Math.min((x - MARGIN) / width, (y - MARGIN) / height), 1e-3);
    return new DOMMatrix()
      .translate(x, y)
      .scale(this.#fitted)
      .translate(-width / 2, -height / 2);
  }

  #move(view) {
    this.#setView(view);
    this.onMove();
  }

  #setView(view) {
    this.view = view;
    this.#shapes.setAttribute("transform", view);
    this.#placeImage();
  }

  #load(picture) {
    this.#picture = picture;
    const image = html("img", { alt: "", draggable: false, onload: () => this.#placeImage() });
    this.#image.replaceWith(image);
    this.#image = image;
    if (picture) image.src = picture.screen;
  }

  #sharpen() {
    if (!this.#image.src.endsWith(this.#picture.full)) this.#image.src = this.#picture.full;
  }

  #placeImage() {
    const { naturalWidth, naturalHeight, style } = this.#image;
    if (!naturalWidth) return;
    const [width, height] = this.#picture.size;
    const toPhoto = new DOMMatrix().scale(width / naturalWidth, height / naturalHeight);
    style.transform = this.view.multiply(this.plane.matrix).multiply(toPhoto);
    style.visibility = "visible";
  }
}
