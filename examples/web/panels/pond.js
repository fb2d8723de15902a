const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 0.05;

/** Calls `onPoke([x, y])`, each from 0 to 1, when a pointer or the keyboard touches `pond`. */
export function listenForPokes(pond, onPoke) {
  let aim = [0.5, 0.5];

  function aimAt(point) {
    aim = point.map((share) => Math.min(1, Math.max(0, share)));
    pond.style.setProperty('--x', aim[0]);
    pond.style.setProperty('--y', aim[1]);
  }

  function pokeAt({ clientX, clientY }) {
    const { x, y, width, height } = pond.getBoundingClientRect();
    aimAt([(clientX - x) / width, (clientY - y) / height]);
    onPoke(aim);
  }

  pond.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    pond.setPointerCapture(event.pointerId);
    pokeAt(event);
  });
  pond.addEventListener('pointermove', (event) => {
    if (pond.hasPointerCapture(event.pointerId)) pokeAt(event);
  });
  pond.addEventListener('keydown', (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) aimAt(aim.map((share, axis) => share + KEY_STEP * arrow[axis]));
    else if (event.key === 'Enter' || event.key === ' ') onPoke(aim);
    else return;
    event.preventDefault();
  });
  aimAt(aim);
}
