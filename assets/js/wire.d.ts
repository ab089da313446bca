// What travels between Python and the browser. Each interface with a `kind` is the dataclass of
// that name, and a test holds their fields together.

export type Value = string | number | boolean | null;
export type Values = Record<string, Value>;
export type Side = "source" | "target";
export type Pair = [number, number];
export type Extent = [left: number, right: number, bottom: number, top: number];
export type Numbers = (Float64Array | Float32Array | Int32Array | Uint16Array | Uint8Array) & {
  shape: number[];
};
/** A name from the palette, a name or number for each element, or red, green and blue for each. */
export type Colour = string | string[] | Numbers;

// kmeot_ui/catalog/

export interface Choice {
  kind: "Choice";
  name: string;
  label: string;
  help: string;
  options: Record<string, string>;
  preferred: string | null;
}
export interface DataChoice {
  kind: "DataChoice";
  name: string;
  label: string;
  help: string;
  options: Record<string, string>;
  preferred: string | null;
  upload: string;
  stand_in: string;
  shaped_by: Record<string, string[]>;
}
export interface NumberSetting {
  kind: "Number";
  name: string;
  label: string;
  help: string;
  default: number;
  low: number;
  high: number;
  step: number | null;
  whole: boolean;
  live_up_to: number | null;
  redraws: boolean;
  stays_with_data: boolean;
  poles: [string, string] | null;
  plays: boolean;
}
export interface Scaled {
  kind: "Scaled";
  name: string;
  symbol: string;
  label: string;
  help: string;
  low: number;
  high: number;
  poles: [string, string];
  or_zero: boolean;
  whole: boolean;
  follows: string | null;
  needs: string[];
  reach: number;
}
export interface Switch {
  kind: "Switch";
  name: string;
  label: string;
  help: string;
  default: boolean;
}
export interface Edits {
  kind: "Edits";
  pattern: string;
  name: string;
  default: string;
  most: number;
  position: string;
}
export interface Pin {
  kind: "Pin";
  name: string;
  pattern: string;
  wanted: string;
  default: string;
}
export type Setting = Choice | DataChoice | NumberSetting | Scaled | Switch | Edits | Pin;

// kmeot_ui/drawing/scene.py

export interface Points {
  kind: "Points";
  name: string;
  xy: Numbers;
  colour: Colour;
  marker: "dot" | "ring" | "cross";
  size: number | Numbers;
  opacity: number;
  side: Side | null;
  notes: string[];
}
export interface Lines {
  kind: "Lines";
  name: string;
  start: Numbers;
  end: Numbers;
  colour: Colour;
  width: number | Numbers;
  opacity: number;
  arrows: boolean;
  pairs: Numbers | null;
}
export interface Stroke {
  kind: "Stroke";
  name: string;
  xy: Numbers;
  colour: string;
  width: number;
  opacity: number;
  dashed: boolean;
  fill: number;
}
export interface Patches {
  kind: "Patches";
  name: string;
  xy: Numbers;
  corners: Numbers;
  colour: Colour;
  opacities: Numbers;
  start: Numbers | null;
}
export interface Bars {
  kind: "Bars";
  name: string;
  start: Numbers;
  end: Numbers;
  colour: Colour;
  opacity: number;
}
export interface Raster {
  kind: "Raster";
  name: string;
  levels: Numbers;
  extent: Extent;
  ramp: string;
  opacity: number;
  rows: Numbers | null;
  columns: Numbers | null;
}
export interface Labels {
  kind: "Labels";
  xy: Numbers;
  texts: string[];
  colour: Colour;
  align: CanvasTextAlign;
  upright: boolean;
  size: number;
  offset: Pair;
  room: number | null;
  stacked: boolean;
}
export interface Reach {
  kind: "Reach";
  setting: string;
  label: string;
  xy: Numbers;
  radius: number;
}
export interface Flow {
  kind: "Flow";
  sources: Numbers;
  targets: Numbers;
  rows: Numbers;
  columns: Numbers;
  colour: Colour;
  size: Numbers;
}
export interface Photo {
  kind: "Photo";
  data_url: string;
  extent: Extent;
}
export interface Recolouring {
  kind: "Recolouring";
  colours: Numbers;
  extent: Extent;
  pattern: string;
  /** They come apart from it, as a frame's `pattern`. */
  numbers: Numbers;
}
export interface Hotspot {
  kind: "Hotspot";
  extent: Extent;
  values: Values;
  step: string;
  on_hover: boolean;
}
export interface Grip {
  kind: "Grip";
  extent: Extent;
  setting: string;
  factor: number;
}
export interface Triangle {
  kind: "Triangle";
  extent: Extent;
  across: string;
  up: string;
}
export type Layer =
  | Points
  | Lines
  | Stroke
  | Patches
  | Bars
  | Raster
  | Labels
  | Reach
  | Flow
  | Photo
  | Recolouring
  | Hotspot
  | Grip
  | Triangle;

export interface Scene {
  kind: "Scene";
  title: string;
  extent: Extent;
  layers: Layer[];
  description: string;
  equal_aspect: boolean;
  aspect: number | null;
  crops: boolean;
  margins: Extent;
  axis_names: [string, string] | null;
  has_ticks: boolean;
  remark: string;
  hint: string;
  caption: string;
  shared: [name: string, layers: number] | null;
}

// kmeot_ui/drawing/items.py

export interface Figure {
  data: { showlegend?: boolean }[];
  layout: {
    margin: Record<string, number>;
    annotations?: { text: string; xref?: string; font: { size: number } }[];
  };
}
export interface Chart {
  kind: "Chart";
  title: string;
  figure: Figure;
  description: string;
}
export interface Sentence {
  kind: "Sentence";
  text: string;
  tone: string;
  lead: string;
  hint: string;
}
export interface Grid {
  kind: "Grid";
  header: string[];
  rows: string[][];
}
export interface Absent {
  kind: "Absent";
}
export interface Refusal {
  kind: "Refusal";
  message: string;
  offers: Record<string, Values>;
  tone: Sentence["tone"];
}
export interface Suggestion {
  kind: "Suggestion";
  text: string;
  label: string;
  values: Values;
  is_taken: boolean;
}
export interface Formula {
  kind: "Formula";
  lines: string[];
  title: string;
}
export interface Symbols {
  kind: "Symbols";
  entries: [symbol: string, meaning: string][];
}
export interface Entry {
  kind: "Entry";
  label: string;
  value: string;
  help: string;
  tone: string;
}
export interface Readout {
  kind: "Readout";
  entries: Entry[];
}
export interface Key {
  kind: "Key";
  label: string;
  colour: string | number;
  marker:
    | "dot"
    | "ring"
    | "cross"
    | "line"
    | "dashes"
    | "area"
    | "glow"
    | "arrow"
    | "beyond"
    | "ramp"
    | "hint"
    | "none";
}
export interface Legend {
  kind: "Legend";
  keys: Key[];
}
export interface Bar {
  kind: "Bar";
  pieces: [colour: string, share: number][];
  mark: number | null;
}
export interface Score {
  kind: "Score";
  figure: string;
  comparison: string;
  tone: string;
  bar: Bar | null;
  verdict: Sentence;
}
export interface Ranking {
  kind: "Ranking";
  rows: [name: string, bar: Bar, number: string][];
}
export interface Curve {
  kind: "Curve";
  values: number[];
  errors: (number | null)[];
  doubtful: boolean[];
  level: number;
  description: string;
}
export interface Measured {
  kind: "Measured";
  mean: string;
  spread: string;
  bar: Bar;
}
export interface Candidate {
  kind: "Candidate";
  title: string;
  setting: string;
  measures: Measured[];
  values: Values;
  is_current: boolean;
  warning: string;
}
export interface Comparison {
  kind: "Comparison";
  headings: [name: string, question: string][];
  rows: Candidate[];
}
export interface Profile {
  kind: "Profile";
  name: string;
  ends: [string, string];
  target: number[];
  histograms: number[][];
  summaries: string[];
}
export interface Profiles {
  kind: "Profiles";
  headings: string[];
  rows: Profile[];
}
export interface Menus {
  kind: "Menus";
  options: string[];
  menus: [setting: string, label: string, value: number][];
}
export interface Action {
  kind: "Action";
  text: string;
  step: string;
  about: string;
}
export interface Square {
  kind: "Square";
  text: string;
  look: string;
  note: string;
  action: Action | null;
}
export interface Matrix {
  kind: "Matrix";
  title: Sentence;
  rows: Square[][];
}
export interface Stepper {
  kind: "Stepper";
  name: string;
  colour: string;
  value: string;
  less: Action;
  more: Action;
  typed: Action | null;
}
export interface Steppers {
  kind: "Steppers";
  title: Sentence;
  groups: Stepper[][];
  actions: Action[];
}
export type Item =
  | Scene
  | Chart
  | Curve
  | Sentence
  | Grid
  | Formula
  | Symbols
  | Readout
  | Legend
  | Score
  | Ranking
  | Comparison
  | Profiles
  | Menus
  | Matrix
  | Steppers
  | Suggestion
  | Absent
  | Refusal;

// kmeot_ui/engine/panels.py and layout.py

export interface PicturePanel {
  kind: "Picture";
  name: string;
  about: string;
  group: string;
  touchable: boolean;
}
export interface PlotPanel {
  kind: "Plot";
  name: string;
  about: string;
}
export interface WordsPanel {
  kind: "Words";
  name: string;
  about: string;
  live_only: boolean;
}
export interface GuidePanel {
  kind: "Guide";
  name: string;
  setting: string;
}
export type Panel = PicturePanel | PlotPanel | WordsPanel | GuidePanel;

export interface Place {
  kind: "Place";
  name: string;
  titled: boolean;
}
export interface Controls {
  kind: "Controls";
  names: string[];
  when_active: boolean;
}
export interface Heading {
  kind: "Heading";
  text: string;
  aside: string;
}
export interface ToolsPart {
  kind: "Tools";
  group: "play" | "undo" | "pointer";
}
export interface Link {
  kind: "Link";
  label: string;
}
export interface Button {
  kind: "Button";
  label: string;
  action: "files" | "photos" | "export" | "reset" | "present" | "match";
}
export interface Drawer {
  kind: "Drawer";
  title: string;
  children: Part[];
}
export interface Box {
  kind: "Box";
  style: string;
  children: Part[];
}
export interface Tabs {
  kind: "Tabs";
  name: string;
  shown: string[];
}
export interface Prose {
  kind: "Prose";
  text: string;
}
export interface Download {
  kind: "Download";
  label: string;
  file: string;
}
export interface Column {
  kind: "Column";
  name: string;
  children: Part[];
}
export interface When {
  kind: "When";
  name: string;
  options: string[];
  children: Part[];
}
export type Part =
  | Place
  | Controls
  | Tabs
  | Heading
  | Prose
  | ToolsPart
  | Link
  | Button
  | Download
  | Drawer
  | Box
  | Column
  | When;

// kmeot_ui/web/

export interface Opened {
  kind: "Opened";
  values: Values;
  notices: string[];
  upload: string;
}
export interface Receipt {
  kind: "Receipt";
  upload: string;
  ticket: string;
  fingerprint: string;
}
export interface DialogOutcome {
  kind: "DialogOutcome";
  dialog: string;
  page: string;
  receipt: Receipt | null;
  opened: Opened | null;
}

export interface Palette {
  named: Record<string, string>;
  numbered: string[];
  ramps: Record<string, string[]>;
}
export interface BoardData {
  /** The addresses of the server's sockets, which a recording leaves empty, and of Plotly. */
  frames: string;
  film: string;
  plotly: string;
  /** Whether the server has PyAV. A recording leaves it out. */
  canMakeVideo?: boolean;
  page: string;
  /** The name of the lesson, if the board is a lesson's figure. */
  lesson: string;
  hasMoves: boolean;
  settings: Setting[];
  defaults: Values;
  panels: Panel[];
  head: Part[];
  rail: Part[];
  stage: Part[];
  foot: Part[];
  preset: Opened | null;
  outcome: DialogOutcome | null;
  palettes: Record<string, Palette>;
  planDecades: number;
}
export interface Component {
  data: BoardData;
  parentElement: HTMLElement;
  setStateValue(name: "dialog", value: object | null): void;
  /** What a notebook gives in the place of the tab's document and the server. */
  host?: {
    document: import("./state/document.js").StateDocument;
    connect(): import("./state/line.js").Line;
    depth: number;
    plotly(): Promise<string>;
  };
}

export interface Term {
  kind: "Term";
  anchor: string;
  word: string;
  meaning: string;
}
export interface Question {
  kind: "Question";
  ask: string;
  choices: string[];
  answer: string | number;
  within: number;
  hint: string;
  why: string;
}
export interface StepsData {
  /** Each part's title, with the name and the title of each of its lessons. */
  parts: [title: string, lessons: [name: string, title: string][]][];
  current: string;
  glossary: Term[];
}
export interface QuizData {
  lesson: string;
  questions: Question[];
  next: [name: string, title: string] | null;
  /** The title of the part whose last lesson this is, or "". */
  ends: string;
}
export interface Thumbnails {
  scenes: Record<string, Scene | null>;
  palettes: Record<string, Palette>;
}

export interface Pointer {
  probe: Pair | null;
  flow: boolean;
  matching: boolean;
}
export interface Request {
  page: string;
  values: Values;
  tickets: Record<string, string>;
  pointer: Pointer;
  onScreen: string[];
  /** With a link's query, the answer is what that link means. */
  link: Record<string, string> | null;
}
export interface Proposal {
  kind: "Proposal";
  values: Values;
  notice: string;
}
export interface AboutFiles {
  title: string;
  /** How they were read. */
  notes: string[];
  concerns: { text: string; remedies: string[] }[];
}
export interface Frame {
  visitor: string;
  items: Record<string, Item>;
  pattern: Numbers | null;
  stale: string[];
  progress: number | null;
  lacksExtras: boolean;
  automatic: Record<string, number>;
  rejected: string[];
  notices: string[];
  notes: string[];
  files: AboutFiles | null;
  refusal: string | null;
  active: string[];
  inUse: string[];
  isEdited: boolean;
  offered: Record<string, string[]>;
  worthKeeping: string[];
  settingsOf: Record<string, string[]>;
  proposal: Proposal | null;
  link: Record<string, string>;
  editable: boolean;
  live: boolean;
  sample: string | null;
}
export type Answer = Frame | { opened: Opened } | { uploadIsGone: true } | { error: string };
export type FigureAnswer = { figure: Figure } | { error: string };
export type RemedyAnswer = { receipt: Receipt } | { error: string };
export type FileAnswer = { file: string } | { unfinished: true } | { error: string };
export interface Estimate {
  seconds: number;
  bytes: number;
  isLeast: boolean;
  stops: Record<string, number>;
  holdsUpload: boolean;
}
/** The progress is null while another visitor's page is being recorded. */
export type OrderAnswer = { page: string } | { progress: number | null } | { error: string };

// kmeot_ui/recording/document.py

export interface Chapter {
  /** Its data set and its view, where the recording has several. */
  chosen: Record<string, string>;
  axes: { name: string; stops: Value[] }[];
  /** By panel, its piece at each place. A table has one place along an axis that leaves it alone. */
  tables: Record<string, Numbers>;
  moves: { steps: string[]; leadsTo: Numbers } | null;
}
export interface Recorded {
  board: BoardData;
  chapters: Chapter[];
  steps?: StepsData;
  quiz?: QuizData;
}
