// Edits name points by their rows, so they hold only for the points that they were made on.
/** @import { Values } from "../wire" */
/** @import { DataRecord } from "./document.js" */

const MOST_SET_ASIDE = 10;

/** @param {string} text */
export const stepsOf = (text) => (text ? text.split("*") : []);

/**
 * The steps that apply now. Those for another sample of a file wait until it is shown again.
 * @param {DataRecord} record @param {string | null} sample
 */
export function currentSteps({ edits }, sample) {
  if (!edits) return [];
  const isOtherSample = sample !== null && edits.sample !== null && edits.sample !== sample;
  return isOtherSample ? [] : edits.steps;
}

/** @param {DataRecord} record */
export function setAside(record) {
  if (record.edits) record.setAside = [...record.setAside, record.edits].slice(-MOST_SET_ASIDE);
  record.edits = null;
}

/** @param {DataRecord} record @param {Values} drawnBy */
export function setAsideIfRedrawn(record, drawnBy) {
  const madeOn = record.edits?.madeOn ?? {};
  if (Object.keys(madeOn).some((name) => madeOn[name] !== drawnBy[name])) setAside(record);
}

/** @param {DataRecord} record @param {string[]} steps @param {Values} madeOn @param {string | null} sample */
export function replaceSteps(record, steps, madeOn, sample) {
  if (currentSteps(record, sample).length === 0) setAside(record);
  record.edits = steps.length ? { ...record.edits, steps, madeOn, sample } : null;
}

/**
 * Returns the settings that draw the points which the returning edits were made on.
 * @param {DataRecord} record
 */
export function bringBack(record) {
  const returning = record.setAside.pop();
  if (!returning) return {};
  setAside(record);
  record.edits = returning;
  return returning.madeOn;
}
