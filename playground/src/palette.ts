// Generated: GRIDWAVE_UPDATE_DOCS=1 cargo test -p gridwave-picture playground

export const COLOURS = {
  PAPER: "#ffffff",
  FLOOR: "#f7f6f2",
  WALL: "#262b36",
  SOLID: "#848b98",
  CUT_OFF: "#e4e6ea",
  NEVER_BURNS: "#b0e2d0",
  ROUTE: "#1464e1",
  EXIT: "#008c64",
  GOAL: "#ffc41e",
  FLAME: "#ec4818",
  BREACH: "#d62882",
  LINK: "#8038b4",
} as const;

export const SCALES = {
  DISTANCE: ["#fde725", "#a0d938", "#4dc26b", "#1fa286", "#25818e", "#345f8d", "#443781"],
  COST: ["#fefad1", "#feeaa1", "#fecb63", "#fca030", "#ea7215", "#c54b04", "#8e3104"],
  FIRE: ["#980025", "#c50822", "#e42320", "#f84f2a", "#fc8139", "#fda849", "#fec865"],
  TRAPPED: ["#fdbc83", "#fca35d", "#fa8a3a", "#f2701d", "#e2570a", "#c84302", "#a63502"],
  SAFE: ["#c5dcee", "#a9cee5", "#86bcdb", "#61a7d1", "#4290c5", "#2878b7", "#135fa6"],
} as const;
