// The two drawers under the toolbar: one makes pictures, tests and links; the other keeps states and files.
import { html, nothing, type TemplateResult } from 'lit';
import { copyDisk, isFolder } from '../../formats/disk.ts';
import { download, encodePng, filmRecentPlay, GIF_SECONDS, packTest, shareLink, zipDisk } from '../keep/downloads.ts';
import { withKeptFiles } from '../keep/file-keeper.ts';
import type { Deck, Loaded } from '../play/deck.ts';
import { openFiles } from '../play/open-files.ts';

export class Panels {
  private link = '';
  private states: string[] = [];
  private keptFiles: string[] = [];
  /** The one item whose deletion is waiting for a second click. */
  private doomed: string | undefined;
  private readonly stem: string;

  constructor(
    private readonly deck: Deck,
    private readonly loaded: Loaded,
    private readonly changed: () => void,
  ) {
    this.stem = loaded.title.replace(/(?<=.)[.,].*/, '').replace(/[^\p{L}\d-]+/gu, '-');
  }

  /** `page` is the address that links open, if there is one. */
  share(page: string | undefined): TemplateResult {
    const { session, transport, startState } = this.loaded;
    const { stem } = this;
    const makeLink = (withReplay: boolean) => async (): Promise<void> => {
      this.link = shareLink(page!, session, withReplay);
      // Where the clipboard is refused, the link is there to copy.
      await navigator.clipboard?.writeText(this.link).catch(() => {});
    };
    const film = async (): Promise<void> => {
      const gif = await transport.work(filmRecentPlay(session));
      if (gif) download(`${stem}.gif`, gif);
    };
    return html`<section class="panel" aria-label="Capture and share">
      <div class="actions">
        ${this.action('Screenshot', async () => download(`${stem}.png`, await encodePng(session.frame())))}
        ${this.action(`GIF of the last ${GIF_SECONDS} s`, film)}
        ${this.action('Save as test', async () => download(`${stem}-test.zip`, await packTest(session, stem, startState)))}
        ${page ? [this.action('Copy link', makeLink(false)), this.action('Copy link with replay', makeLink(true))] : nothing}
      </div>
      ${this.link ? html`<input class="link" aria-label="Share link" readonly .value=${this.link} @focus=${selectAll} />` : nothing}
      <p>Play is always being recorded. Unzip a test, and <code>tercet test</code> replays it exactly.</p>
    </section>`;
  }

  saves(): TemplateResult {
    const { session, store } = this.loaded;
    const saveState = (): Promise<void> => store.change('state', new Map([[new Date().toISOString(), session.save()]]));
    const exportFiles = async (): Promise<void> => {
      const kept = await store.list('file').catch(() => []);
      download(`${this.stem}-files.zip`, zipDisk(withKeptFiles(copyDisk(session.emulation.files), kept)));
    };
    const pick = (event: Event): void => void openFiles(this.deck, [...(event.target as HTMLInputElement).files!]);
    return html`<section class="panel" aria-label="Saved states and files">
      <div class="actions">
        <strong>States</strong> ${this.action('Save state', saveState)}
        ${this.action('Export this moment', () => download(`${this.stem}.state`, session.save()))}
        <label class="button">Import<input type="file" @change=${pick} /></label>
      </div>
      ${this.states.map((name) => this.stateRow(name))}
      <div class="actions">
        <strong>Files</strong> ${this.action('Export files', exportFiles)}
        ${this.keptFiles.length > 0 ? this.deletion('files', 'Delete files', () => this.deck.forgetFiles()) : nothing}
      </div>
      <p>
        ${this.keptFiles.length > 0 ? `Kept in this browser: ${this.keptFiles.join(', ')}` : 'The program has written no files.'}
      </p>
    </section>`;
  }

  /** Reads what the browser has kept. If it cannot, the deck has already said so. */
  async refresh(): Promise<void> {
    const names = (kind: 'state' | 'file'): Promise<string[]> => this.loaded.store.names(kind).catch(() => []);
    this.states = (await names('state')).reverse();
    this.keptFiles = (await names('file')).filter((path) => !isFolder(path));
    this.changed();
  }

  private stateRow(name: string): TemplateResult {
    const { store } = this.loaded;
    return html`<div class="actions">
      <span>${new Date(name).toLocaleString()}</span>
      ${this.action('Load', async () => this.deck.loadState(await store.get('state', name)))}
      ${this.action('Export', async () => download(`${this.stem}.state`, await store.get('state', name)))}
      ${this.deletion(name, 'Delete', () => store.change('state', new Map([[name, undefined]])))}
    </div>`;
  }

  private deletion(item: string, label: string, remove: () => Promise<void>): TemplateResult {
    if (this.doomed !== item) return this.action(label, () => void (this.doomed = item));
    return this.action('Delete for good', remove);
  }

  private action(label: string, act: () => void | Promise<void>): TemplateResult {
    const click = async (): Promise<void> => {
      this.doomed = undefined;
      try {
        await act();
      } catch (error) {
        this.deck.complain(`"${label}" failed`, error);
      }
      await this.refresh();
    };
    return html`<button ?disabled=${this.loaded.transport.mode === 'busy'} @click=${click}>${label}</button>`;
  }
}

function selectAll(event: Event): void {
  (event.target as HTMLInputElement).select();
}
