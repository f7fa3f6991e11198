// The server's addresses.

async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("facade review is not running");
  });
  if (response.ok) return response;
  const isOurs = response.headers.get("Content-Type") === "application/json";
  const message = isOurs ? (await response.json()).error : await response.text();
  throw Object.assign(new Error(message), { status: response.status });
}

async function call(path, query, method = "GET", content = undefined) {
  const options = { method, body: JSON.stringify(content) };
  return (await request(`api/${path}?${new URLSearchParams(query)}`, options)).json();
}

export const CONFLICT = 409;
export const INVALID = 422;

export const overview = () => call("overview");
export const places = () => call("places");
export const files = () => call("files");
export const open = (name) => call("photo", { name });
export const openOriginal = (name) => call("photo", { name, original: "" });
export const save = (name, edit) => call("photo", { name }, "PUT", edit);
export const look = (name, wanted) => call("look", { name }, "POST", wanted);
export const split = (cut) => call("split", {}, "POST", cut);
export const download = async (name) => (await request(`downloads/${name}`)).blob();

export const picture = ({ name, edition }, scale, view) =>
  `pictures/${scale}?${new URLSearchParams({ name, edition, view: view ? JSON.stringify(view) : "" })}`;

export const editorLink = (name) => `#${new URLSearchParams({ photo: name })}`;
