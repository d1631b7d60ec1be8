// The court at a step.

const courtView = new CourtView(byId("court"), data.court);

function showCourt(step, glides = false) {
  const shots = rallySoFar(step).map((each) => each.scene.shot).filter(Boolean);
  courtView.show({ scene: step.scene, next: step.next, shots, better: step.remark?.better, glides });
}
