// The page around the player: the gallery, and the ways in to a program.
import { nothing, render } from 'lit';
import { InputError } from '../../../emu/core/errors.ts';
import { fromBase64Url } from '../../formats/bytes.ts';
import { findGame } from '../../session/games.ts';
import { unpackParcel, type Parcel } from '../../session/parcel.ts';
import { openFiles } from '../play/open-files.ts';
import '../view/player.ts';
import type { PlayerElement } from '../view/player.ts';
import { about, cards, EXHIBITS } from './gallery.ts';

/** The fragment while a file of the user's own is open, so that Back leads to the gallery. */
const OWN_FILE = '#file';
const SHARED = '#play=';

const byId = (id: string): HTMLElement => document.getElementById(id)!;
const player = document.querySelector('tercet-player') as PlayerElement;
const picker = byId('picker') as HTMLInputElement;
/** `tercet play PROGRAM` adds this to the page. */
const launch = document.querySelector<HTMLMetaElement>('meta[name=tercet-launch]')?.content;

function showPlayer(isShown: boolean): void {
  byId('gallery').hidden = isShown;
  byId('playing').hidden = !isShown;
  const { loaded } = player.deck;
  const game = findGame(loaded?.title ?? '');
  const title = game ? EXHIBITS[game].title : (loaded?.title ?? 'No program');
  byId('title').textContent = title;
  document.title = isShown ? `${title} · Tercet` : 'Tercet';
  render(game ? about(EXHIBITS[game]) : nothing, byId('about'));
}

async function open(loading: Promise<void>): Promise<void> {
  await loading;
  if (!player.deck.loaded && !player.deck.notice) return;
  showPlayer(true);
  window.scrollTo(0, 0);
  player.focus();
}

async function readLink(text: string): Promise<Parcel> {
  const bytes = fromBase64Url(text);
  if (!bytes) throw new InputError('the share link is damaged or cut short');
  return unpackParcel(bytes);
}

async function fetchLaunch(): Promise<Parcel> {
  const response = await fetch('launch').catch(() => undefined);
  if (!response?.ok) throw new InputError('tercet play is no longer running');
  return unpackParcel(new Uint8Array(await response.arrayBuffer()));
}

function route(isFirst: boolean): void {
  const { hash } = location;
  const game = findGame(hash.slice(1));
  player.deck.eject();
  if (game) void open(player.deck.load({ game }));
  else if (hash.startsWith(SHARED)) void open(player.deck.load(readLink(hash.slice(SHARED.length))));
  else if (launch && (isFirst || hash === OWN_FILE)) openOwn(player.deck.load(fetchLaunch()));
  else showPlayer(false);
}

function openOwn(loading: Promise<void>): void {
  if (location.hash !== OWN_FILE) history.pushState(null, '', OWN_FILE);
  void open(loading);
}

player.sharePage = location.href;
player.addEventListener('tercet-load', () => showPlayer(true));
render(cards(), byId('cards'));
window.addEventListener('hashchange', () => route(false));
picker.addEventListener('change', () => {
  if (picker.files!.length > 0) openOwn(openFiles(player.deck, [...picker.files!]));
  picker.value = '';
});
for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  // Capturing, so that a drop on the player itself is opened once.
  const handle = (event: DragEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle('dragging', type === 'dragover');
    if (type === 'drop') openOwn(openFiles(player.deck, [...event.dataTransfer!.files]));
  };
  window.addEventListener(type, handle, { capture: true });
}
if (launch === 'watch') new EventSource('changes').onmessage = () => openOwn(player.deck.load(fetchLaunch()));
route(true);
