// A bot for Collect! It puts like cards side by side, and otherwise plays at random.

export function choose(view) {
  const { legalMoves, revealed, row } = view;
  if (legalMoves.includes("left") && row.at(0) === revealed) return "left";
  if (legalMoves.includes("right") && row.at(-1) === revealed) return "right";
  if (legalMoves.includes("pass") && view.random() >= view.params.daring) return "pass";
  return legalMoves[Math.floor(view.random() * legalMoves.length)];
}
