// Pan and zoom. A large tree is far taller than it is wide, so zooming out stops narrowing it once its width fits.

const MOST_ZOOM = 2.5;
const FIRST_ZOOM = 0.84;

export class Camera {
  /** The point of the tree in the middle of the view. */
  x = 0;
  y = 0;
  zoom = 1;
  view = { width: 0, height: 0 };
  tree = { width: 1, top: 0, bottom: 1 };

  get zoomAcross() {
    return Math.max(this.zoom, Math.min(0.6, (0.94 * this.view.width) / this.tree.width));
  }

  get zoomToFit() {
    return Math.min(
      1.25,
      (0.94 * this.view.width) / this.tree.width,
      (0.94 * this.view.height) / (this.tree.bottom - this.tree.top),
    );
  }

  /** @param {number} x */
  screenX(x) {
    return (x - this.x) * this.zoomAcross + this.view.width / 2;
  }

  /** @param {number} y */
  screenY(y) {
    return (y - this.y) * this.zoom + this.view.height / 2;
  }

  /** @param {{x: number, y: number}} point On the screen. */
  treePoint({ x, y }) {
    return {
      x: this.x + (x - this.view.width / 2) / this.zoomAcross,
      y: this.y + (y - this.view.height / 2) / this.zoom,
    };
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    this.x = Math.min(this.tree.width, Math.max(0, this.x + right / this.zoomAcross));
    this.y = Math.min(this.tree.bottom, Math.max(this.tree.top, this.y + down / this.zoom));
  }

  /** @param {number} factor @param {{x: number, y: number}} point On the screen; it stays where it is. */
  magnify(factor, point) {
    const before = this.treePoint(point);
    this.zoom = Math.min(MOST_ZOOM, Math.max(Math.min(this.zoom, this.zoomToFit / 2), this.zoom * factor));
    const after = this.treePoint(point);
    this.x += before.x - after.x;
    this.y += before.y - after.y;
  }

  /** Shows the whole tree if its boards stay legible, and otherwise its beginning. @param {number} y */
  begin(y) {
    this.fit();
    if (this.zoom >= 0.7) return;
    this.zoom = FIRST_ZOOM;
    [this.x, this.y] = [Math.min(this.x, (this.view.width / 2 - 24) / FIRST_ZOOM), y];
  }

  fit() {
    [this.x, this.y, this.zoom] = [this.tree.width / 2, (this.tree.top + this.tree.bottom) / 2, this.zoomToFit];
  }
}
