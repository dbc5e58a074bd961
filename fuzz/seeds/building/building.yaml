gridwave: 1
cell_size: 0.5
min_wall: 0.2
threshold: 0.4
floors:
  - {name: ground, map: a.pgm}
  - map: b.txt
stairs:
  - {from: "0,1,1", to: [1, 2, 3], length: 9.5, fire: true}
exits: ["line:0,0,0:0,1,2", E]
open: "box:0,0,0:1,0,2"
block: ["1,1,1", S]
people:
  - {where: ["box:1,0,0:1,2,1", [0, 0, 1]], count: 4, speed: [1, 1.5], delay: 3, exit: 0}
