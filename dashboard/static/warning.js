// The pairing code is after the #, so it never crosses the network unencrypted.
const onward = document.getElementById("onward");
if (onward) onward.hash = location.hash;
