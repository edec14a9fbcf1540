/** A form's fields, added to `into`. `a.b` nests, `a[]` makes a list, and an empty field is left out. */
export function fieldsOf(form, submitter, into = {}) {
  const entries = [...new FormData(form), ...(submitter?.name ? [[submitter.name, submitter.value]] : [])];
  for (const [name, value] of entries.filter(([, each]) => each !== "")) {
    const path = name.replace("[]", "").split(".");
    const key = path.pop();
    const owner = path.reduce((outer, inner) => (outer[inner] ??= {}), into);
    owner[key] = name.endsWith("[]") ? [...(owner[key] ?? []), value] : value;
  }
  return into;
}
