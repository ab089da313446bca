/** @import { Colour, Palette } from "../wire" */

const ORDINARY_TYPE = 15;
/** A saved picture cannot use the app's own font, and a wider stand-in would not fit its place. */
export const COMMON_FONT = 'Arial, Helvetica, "Liberation Sans", sans-serif';

/** The palette that goes with Streamlit's current theme. */
export class Theme {
  /** @param {HTMLElement} root @param {Record<string, Palette>} palettes */
  constructor(root, palettes) {
    this.root = root;
    this.palettes = palettes;
    /** Of all type, which grows with the screen and while presenting. */
    this.scale = 1;
    this.name = "";
    this.font = "";
    this.named = palettes.light.named;
    this.numbered = palettes.light.numbered;
    this.ramps = palettes.light.ramps;
    /** @type {Record<string, Uint32Array>} */
    this.tables = {};
    this.refresh();
  }

  /** Returns whether the theme or the type's size has changed. */
  refresh() {
    const style = getComputedStyle(this.root);
    const hasLightText = Number(style.color.match(/\d+/g)?.[1]) > 128;
    const name = hasLightText ? "dark" : "light";
    const scale = parseFloat(style.fontSize) / ORDINARY_TYPE;
    if (name === this.name && scale === this.scale) return false;
    Object.assign(this, this.palettes[name], { name, scale, font: style.fontFamily, tables: {} });
    this.root.dataset.theme = name;
    for (const [key, value] of Object.entries(this.named))
      this.root.style.setProperty(`--${key}`, value);
    this.numbered.forEach((value, index) => this.root.style.setProperty(`--n${index}`, value));
    for (const [key, stops] of Object.entries(this.ramps))
      this.root.style.setProperty(`--ramp-${key}`, `linear-gradient(90deg, ${stops})`);
    return true;
  }

  /** @param {Colour} colour @param {number} index Of the element. */
  colour(colour, index) {
    if (typeof colour === "string") return this.named[colour];
    if (Array.isArray(colour)) return this.named[colour[index]];
    if (colour.shape.length === 2)
      return `rgb(${colour[3 * index]},${colour[3 * index + 1]},${colour[3 * index + 2]})`;
    return this.numbered[colour[index]];
  }

  /** For a chart: a name or a number, with an opacity after a slash. @param {string | number} colour */
  translucent(colour) {
    if (String(colour).startsWith("#")) return colour;
    const [name, opacity = "1"] = String(colour).split("/");
    return (
      (this.named[name] ?? this.numbered[Number(name)]) +
      Math.round(255 * Number(opacity))
        .toString(16)
        .padStart(2, "0")
    );
  }

  /** A raster's ramp for Plotly, over the levels 0 to 255. @param {string} ramp */
  colourScale(ramp) {
    const stops =
      this.ramps[ramp] ??
      Array.from({ length: 256 }, (_, level) => this.numbered[level % this.numbered.length]);
    return stops.map((colour, index) => [index / (stops.length - 1), colour]);
  }

  /** @param {string | number} colour */
  css(colour) {
    return `var(--${typeof colour === "string" ? colour : `n${colour}`})`;
  }

  /** A pixel for each of a raster's 256 levels. @param {string} ramp */
  table(ramp) {
    if (this.tables[ramp]) return this.tables[ramp];
    const channels = (/** @type {string} */ hex) =>
      [1, 3, 5, 7].map((at) => parseInt(hex.slice(at, at + 2) || "ff", 16));
    const stops = (this.ramps[ramp] ?? this.numbered).map(channels);
    const bytes = new Uint8ClampedArray(1024);
    for (let level = 0; level < 256; level++) {
      const place = ramp === "classes" ? level % stops.length : (level / 255) * (stops.length - 1);
      const [low, high] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
      bytes.set(
        low.map((value, i) => value + (high[i] - value) * (place % 1)),
        4 * level,
      );
    }
    return (this.tables[ramp] = new Uint32Array(bytes.buffer));
  }
}
