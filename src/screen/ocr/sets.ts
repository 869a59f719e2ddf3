/** Disjoint sets of the numbers below `size`. A set is named by its lowest member. */
export class Sets {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = new Int32Array(size);
    for (let member = 0; member < size; member++) this.parents[member] = member;
  }

  find(member: number): number {
    const { parents } = this;
    let at = member;
    for (let parent = parents[at] ?? at; parent !== at; parent = parents[at] ?? at) {
      at = parents[at] = parents[parent] ?? parent;
    }
    return at;
  }

  join(a: number, b: number): void {
    const first = this.find(a);
    const second = this.find(b);
    this.parents[Math.max(first, second)] = Math.min(first, second);
  }
}
