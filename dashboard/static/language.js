document.addEventListener("click", (event) => {
  const language = event.target.closest("[data-language]")?.dataset.language;
  if (!language) return;
  // The server renews the cookie for as long as browsers allow.
  document.cookie = `cardref_language=${language}; path=/; samesite=lax`;
  location.reload();
});
