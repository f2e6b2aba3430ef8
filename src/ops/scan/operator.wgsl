// What a scan does with its elements. Minima and maxima are both found as the least of the elements' ranks.
#if is_sum
  fn nothing() -> T { return T(); }
  fn combine(a: T, b: T) -> T { return a + b; }
  fn operand_of(element: T) -> T { return element; }
  fn element_of(operand: T) -> T { return operand; }
#else
  fn nothing() -> T { return rank_of(p.identity); }
  fn combine(a: T, b: T) -> T { return min(a, b); }
  fn operand_of(element: T) -> T { return rank_of(element); }
  fn element_of(operand: T) -> T { return key_of(operand); }
#endif

// As `scan_threads`, for any operator. `first` is the thread in whose run the segment of this one's last element
// begins.
fn combine_threads(local: u32, value: T, first: u32) -> Sums {
  #if is_plain_sum
    return scan_threads(local, value);
  #else
    // Each round doubles the number of threads that a value covers.
    var inclusive = value;
    cells[SCAN_CELLS + local] = bitcast<u32>(inclusive);
    for (var reach = 1u; reach < {{threads}}u; reach *= 2u) {
      workgroupBarrier();
      if (local >= first + reach) { inclusive = combine(scan_cell(local - reach), inclusive); }
      workgroupBarrier();
      cells[SCAN_CELLS + local] = bitcast<u32>(inclusive);
    }
    workgroupBarrier();
    return Sums(select(nothing(), scan_cell(max(local, 1u) - 1u), local > 0u), scan_cell({{threads}}u - 1u));
  #endif
}
