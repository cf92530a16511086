// Signing in with a token, and signing up for one.

import { send } from "./api.js";
import { aside, h } from "./dom.js";
import { card, field, form, headline, secret } from "./parts.js";

/** @param {Session} session */
export function signIn({ league, signup }) {
  const enter = (/** @type {Record<string, string>} */ { token }) => send("POST", "/site/session", { token });
  const token = field("Token", h("input", { name: "token", type: "password", required: true, autocomplete: "off" }));
  const join = async (/** @type {Record<string, string>} */ values) => {
    const grant = await send("POST", "/api/v1/owners", values);
    await enter(grant);
    return [
      secret("This is your token. Keep it safe: it is your only key.", grant.token),
      h("p", {}, h("a", { class: "button", href: "/account" }, "I have saved it")),
    ];
  };
  const name = field(
    "Your name",
    h("input", { name: "name", required: true, maxlength: 64, autocomplete: "username" }),
  );
  const invitation =
    signup === "invitation" &&
    field("Invitation", h("input", { name: "invitation", required: true, autocomplete: "off" }));
  return [
    headline(
      "Sign in",
      league ? "To upload agents, and to read their reports and logs." : "This league is for its members only.",
    ),
    h(
      "div",
      { class: "columns" },
      card(
        "I have a token",
        form("Sign in", (values) => enter(values).then(() => location.reload()), token),
      ),
      card(
        "I am new here",
        signup === "closed" ? aside("Ask the organizer for a token.") : form("Sign up", join, name, invitation),
      ),
    ),
  ];
}
