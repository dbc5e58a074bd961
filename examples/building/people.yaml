# The offices upstairs, a full meeting room, and visitors who leave by the front door.
- {where: "box:1,46,36:1,353,683", count: 120, speed: [1.0, 1.4], delay: [10, 40]}
- {where: "box:0,225,36:0,353,190", count: 70, delay: [5, 15]}
- {where: "box:0,225,340:0,353,480", count: 50, delay: [5, 30], exit: 1}
