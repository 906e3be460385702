// A pie menu that stays open in a cell.

import { liveView } from "./base.js";
import { Pie } from "./wheel.js";

export default liveView("pie", ({ body, watch, run }) => {
  const pie = new Pie(body, run);
  watch("menu", (menu) => pie.update(menu));
});
