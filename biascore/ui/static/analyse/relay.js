// A component of its own, so that a reply does not bring the page's code along with it.
export default function (component) {
  window.biascoreRelay = component;
  window.dispatchEvent(new Event("biascore-reply"));
}
