// Streamlit's way in to a board whose frames come from the server.
/** @import { Component } from "./wire" */
import { Board } from "./board.js";

/** @type {WeakMap<HTMLElement, Board>} */
const boards = new WeakMap();

/** The export dialog's forms work on it. @type {Board | undefined} */
export let newestBoard;

/** Streamlit calls this afresh whenever the component's data changes. @param {Component} component */
export function mount(component) {
  const board = boards.get(component.parentElement);
  if (board?.root.isConnected) return board.update(component);
  newestBoard = new Board(component);
  boards.set(component.parentElement, newestBoard);
}
