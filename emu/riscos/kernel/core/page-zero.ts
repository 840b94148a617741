import type { GuestMemory } from '../../../core/memory.ts';

/** Where a number is kept, and in how many bytes: four for a signed word, or five for an unsigned count. */
export type Place = readonly [address: number, bytes: 4 | 5];

/**
 * Moves fields of a record into page zero, where RISC OS 3.1 has them and where programs that take over the
 * interrupts update them. Memory holds the whole part of each. A fraction lasts until the guest changes that.
 */
export function keepInPageZero<Name extends string>(
  ram: GuestMemory,
  record: Record<NoInfer<Name>, number>,
  places: Readonly<Record<Name, Place | readonly Place[]>>,
): void {
  const read = (address: number, bytes: number): number =>
    bytes === 4
      ? ram.view.getInt32(address, true)
      : ram.view.getUint32(address, true) + ram.bytes[address + 4] * 2 ** 32;

  const write = (address: number, bytes: number, value: number): void => {
    if (read(address, bytes) === value) return;
    ram.write32(address, value);
    if (bytes === 5 && read(address, bytes) !== value) ram.write8(address + 4, Math.floor(value / 2 ** 32));
  };

  for (const name of Object.keys(places) as Name[]) {
    const copies = (typeof places[name][0] === 'number' ? [places[name]] : places[name]) as readonly Place[];
    const [address, bytes] = copies[0];
    let exact = record[name];
    Object.defineProperty(record, name, {
      get: () => (Math.floor(exact) === read(address, bytes) ? exact : read(address, bytes)),
      set(value: number) {
        exact = value;
        for (const place of copies) write(place[0], place[1], Math.floor(value));
      },
    });
    record[name] = exact;
  }
}
