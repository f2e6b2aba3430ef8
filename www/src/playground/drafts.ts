// Each example and each shared link has edits of its own, so opening one never overwrites another's.

import { forget, recall, recallJson, remember, rememberJson } from "../ui/memory.ts";
import type { Program } from "./sandbox/messages.ts";

export interface Draft {
  /** An example's file name, or the code in a link. */
  id: string;
  name: string;
  original: Program;
  isFromLink: boolean;
}

const LINKS_KEY = "playground:links";
const CHOSEN_KEY = "playground:chosen";

export const keyOfEdits = ({ id }: Draft): string => `playground:edits:${id}`;

const isProgram = ({ wgsl, js }: Program): boolean => typeof wgsl === "string" && typeof js === "string";
export const areSame = (one: Program, other: Program): boolean => one.wgsl === other.wgsl && one.js === other.js;

export const editsOf = (draft: Draft): Program | undefined => recallJson(keyOfEdits(draft), isProgram);

/** Returns whether the edits will outlast a reload. */
export function keepEdits(draft: Draft, program: Program): boolean {
  if (areSame(program, draft.original)) {
    forget(keyOfEdits(draft));
    return true;
  }
  const isKept = rememberJson(keyOfEdits(draft), program);
  const links = editedLinks();
  if (!draft.isFromLink || links.some(({ id }) => id === draft.id)) return isKept;
  return rememberJson(LINKS_KEY, [...links, draft]) && isKept;
}

/** A link that nobody has edited is not kept, since the link itself holds all of it. */
export function editedLinks(): Draft[] {
  const links = recallJson<Draft[]>(LINKS_KEY, (drafts) => drafts.every(({ original }) => isProgram(original)));
  return (links ?? []).filter(editsOf);
}

export function draftOfLink(id: string, original: Program): Draft {
  const links = editedLinks();
  let number = 1;
  const nameOf = () => (number === 1 ? "From a link" : `From link ${number}`);
  while (links.some(({ name }) => name === nameOf())) number++;
  return links.find((link) => link.id === id) ?? { id, name: nameOf(), original, isFromLink: true };
}

/** The draft that the visitor last picked or edited. */
export const chosenId = (): string | undefined => recall(CHOSEN_KEY);
export const choose = ({ id }: Draft): void => void remember(CHOSEN_KEY, id);
