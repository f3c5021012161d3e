document.querySelector("form[data-send]")?.submit();

// The standard's way to tell the LMS that a registration has ended. It holds no secret.
document.querySelector("[data-close]")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
