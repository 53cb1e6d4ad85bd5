/**
 * Makes a function that loads and then shows. One load runs at a time, and calls that come meanwhile
 * fold into one more, so a dragged slider cannot flood the service and an old reply never lands last.
 * `region` is marked busy until what it shows is current.
 */
export function keepLatest(region, load, show, showFailure) {
  let wanted = false;
  let running = null;

  async function run() {
    region.setAttribute("aria-busy", "true");
    while (wanted) {
      wanted = false;
      await load().then(show).catch(showFailure);
    }
    region.removeAttribute("aria-busy");
    running = null;
  }

  return () => {
    wanted = true;
    running ??= run();
    return running;
  };
}
