/** Runs every test against one server and one browser. The story is first, since it starts from no roles. */

import "./story.js";
import "./keyboard.js";
import "./privacy.js";
import "./trouble.js";
import "./sign-in.js";

import { after } from "node:test";

import { closeAll } from "./desk.js";

after(closeAll);
