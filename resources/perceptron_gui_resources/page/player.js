// Which recorded moment is on screen: the controls, the keys, the address, and predict-then-reveal.
/* global pool, unpack, element, made, showStage */
"use strict";

const UNFOLDED = "Backpropagation";
const SINGLE_CLICKS = 8; // after these, a clicker goes to the end of the run
const darkness = matchMedia("(prefers-color-scheme: dark)");

class Player {
  slide = 0;
  at = 0; // among the scene's moments
  phase = 0;
  /** @type {string[]} */
  stage = [];
  predicts = false;
  isAsking = false;
  timer = 0; // while playing
  addressTimer = 0;

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.listen();
    this.open(0);
    this.followAddress();
  }

  get scene() {
    return this.lesson.scenes[this.slide];
  }

  get last() {
    return this.scene.moments.length - 1;
  }

  /** @returns {Moment} */
  get moment() {
    return pool[this.scene.moments[this.at][1]];
  }

  /** The parts of the update, while they are on the stage. */
  get phases() {
    return (this.stage.includes(UNFOLDED) && this.moment.phases) || [];
  }

  /** About the next step, unless thinning has left that out. */
  get question() {
    const { moments } = this.scene, isNext = moments[this.at + 1]?.[0] === moments[this.at][0] + 1;
    return this.phases.length ? this.phases[this.phase].next : isNext ? this.moment.next : null;
  }

  /** @param {number} update  The last moment that is not after it. */
  placeOf(update) {
    return Math.max(0, this.scene.moments.findLastIndex(([each]) => each <= update));
  }

  /** @param {number} slide */
  open(slide) {
    if (!this.lesson.scenes[slide]) return;
    this.slide = slide;
    const { moments, start, stage, predicts, note, holds } = this.scene, slides = this.lesson.scenes.length;
    const recorded = moments.map(([, id]) => /** @type {Moment} */ (pool[id]));
    const names = [...new Set(recorded.flatMap((each) => Object.keys(each.pictures)))];
    if (recorded.some((each) => each.phases)) names.splice(-1, 0, UNFOLDED);
    const own = stage.filter((name) => names.includes(name));
    const paired = (/** @type {string} */ name) => (name === UNFOLDED ? [name] : [name, names[Number(name !== names[1])]]);
    const first = own.length > 1 ? own : paired(own[0] ?? names[0]);
    element("tabs").replaceChildren(
      ...names.map((name) => {
        const onclick = () => {
          this.stage = name === first[0] ? first : paired(name);
          this.goTo(this.at || Number(name === UNFOLDED));
        };
        return Object.assign(made("button", "", name), { onclick });
      }),
    );
    element("slides").hidden = slides === 1;
    element("slide").textContent = `Slide ${slide + 1} of ${slides}`;
    element("previous-slide").disabled = slide === 0;
    element("next-slide").disabled = slide === slides - 1;
    element("note").textContent = note;
    element("holds").textContent = `${this.scene.about} ${holds}`;
    element("slider").max = String(this.last);
    element("predict").hidden = !recorded.some((each) => each.next || each.phases);
    Object.assign(this, { stage: first, predicts: predicts && !element("predict").hidden });
    this.goTo(this.placeOf(start) || Number(first.includes(UNFOLDED)));
  }

  /** @param {number} at @param {number} phase  Infinity is the last. */
  goTo(at, phase = 0) {
    clearTimeout(this.timer);
    Object.assign(this, { at: Math.max(0, Math.min(at, this.last)), isAsking: false, timer: 0 });
    this.phase = Math.max(0, Math.min(phase, this.phases.length - 1));
    this.reply("");
    this.show();
  }

  /** @param {1 | -1} way */
  step(way) {
    const { question } = this;
    if (way > 0 && this.predicts && question && !this.isAsking) return this.ask(question);
    if (way < 0 && this.isAsking) return this.goTo(this.at, this.phase);
    const typed = this.isAsking ? numbersIn(element("answer").value, question?.names.length ?? 0) : [];
    if (question && typed.length && (typed.length !== question.names.length || typed.some(Number.isNaN))) {
      return this.reply(`Type a number for each of these: ${question.names.join(", ")}.`, "wrong");
    }
    const revealed = this.isAsking ? question : null;
    if (this.phases[this.phase + way]) this.goTo(this.at, this.phase + way);
    else if (this.scene.moments[this.at + way]) this.goTo(this.at + way, way > 0 ? 0 : Infinity);
    if (revealed && typed.length) {
      const isRight = typed.every((value, at) => Math.abs(value - revealed.after[at]) <= revealed.allowed[at]);
      this.reply(`${isRight ? "Right." : "Not right."} ${revealed.answer}`, isRight ? "right" : "wrong");
    } else if (revealed) {
      this.reply(revealed.answer);
    }
  }

  /** @param {Question} question */
  ask(question) {
    this.goTo(this.at, this.phase);
    this.isAsking = true;
    Object.assign(element("answer"), { value: "", placeholder: question.names.join(", ") });
    this.show();
    element("answer").focus();
  }

  /** @param {string} text */
  reply(text, className = "") {
    Object.assign(element("reply"), { textContent: text, className });
  }

  /** Page Down and Page Up: through a slide's updates, and then on to the next. @param {1 | -1} way */
  click(way) {
    const first = this.placeOf(this.scene.start), hasPhase = Boolean(this.phases[this.phase + way]);
    if (!hasPhase && (way > 0 ? this.at === this.last : this.at <= first)) this.open(this.slide + way);
    else if (hasPhase || this.at + way <= first + SINGLE_CLICKS) this.step(way);
    else this.goTo(way > 0 ? this.last : first + SINGLE_CLICKS);
  }

  /** It starts slowly enough to read, and gathers pace. */
  togglePlay() {
    const tick = (/** @type {number} */ at, /** @type {number} */ pause) => {
      this.goTo(at, Infinity);
      if (this.at < this.last) this.timer = setTimeout(tick, pause, at + 1, Math.max(20, 0.88 * pause));
      element("play").textContent = this.timer ? "Pause" : "Play";
    };
    if (this.timer) this.goTo(this.at, this.phase);
    else tick(this.at === this.last ? 0 : this.at + 1, 700);
  }

  show() {
    const views = [this.moment, this.phases[this.phase], this.isAsking && this.question?.view].filter((each) => !!each);
    const view = /** @type {View} */ (Object.assign({}, ...views));
    const pictures = Object.assign({}, ...views.map((each) => each.pictures));
    const { moments, unit } = this.scene;
    const count = `${unit} ${moments[this.at][0].toLocaleString("en")} of ${moments[this.last][0].toLocaleString("en")}`;
    const texts = { sentence: view.sentence, formula: view.formula, status: view.status ?? "", count, play: "Play" };
    for (const [id, text] of Object.entries(texts)) element(id).textContent = text;
    if (this.timer) element("play").textContent = "Pause";
    element("caption").ariaLive = this.timer ? "off" : "polite";
    element("step").textContent = this.isAsking ? "Reveal" : this.predicts && this.question ? "Ask" : "Step";
    Object.assign(element("slider"), { value: String(this.at), ariaValueText: count });
    element("predict").ariaPressed = String(this.predicts);
    element("quiz").hidden = !this.predicts;
    element("answer").hidden = !(this.isAsking && this.question?.names.length);
    for (const tab of element("tabs").children) tab.ariaPressed = String(this.stage.includes(tab.textContent ?? ""));
    showStage(this.stage.map((name) => [name, pictures[name]]), darkness.matches ? this.lesson.dark : {}, this.predicts);
    // Browsers refuse a flood of changes to the address.
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.writeAddress(), 120);
  }

  writeAddress() {
    const slide = this.lesson.scenes.length > 1 ? `slide=${this.slide + 1}&` : "";
    try {
      history.replaceState(null, "", `#${slide}update=${this.scene.moments[this.at][0]}`);
    } catch {
      // A sandboxed frame may have no address of its own.
    }
  }

  followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const [slide, update] = ["slide", "update"].map((name) => parseInt(asked.get(name) ?? "", 10));
    if (slide) this.open(Math.max(0, Math.min(slide, this.lesson.scenes.length) - 1));
    if (!Number.isNaN(update)) this.goTo(this.placeOf(update));
  }

  listen() {
    /** @type {Record<string, () => void>} */
    const buttons = {
      play: () => this.togglePlay(),
      back: () => this.step(-1),
      step: () => this.step(1),
      "previous-slide": () => this.open(this.slide - 1),
      "next-slide": () => this.open(this.slide + 1),
      predict: () => {
        this.predicts = !this.predicts;
        if (this.predicts && this.scene.moments.some(([, id]) => pool[id].phases)) this.stage = [UNFOLDED];
        this.goTo(this.at || Number(this.stage.includes(UNFOLDED)), this.phase);
        if (this.predicts) this.reply("Step turns into Ask wherever the next step has a question.");
      },
    };
    /** @type {Record<string, () => void>} */
    const keys = {
      " ": buttons.play,
      ArrowLeft: buttons.back,
      ArrowRight: buttons.step,
      u: () => [...document.querySelectorAll("button")].find((each) => each.textContent === UNFOLDED)?.click(),
      Home: () => this.goTo(0),
      End: () => this.goTo(this.last),
      PageDown: () => this.click(1),
      PageUp: () => this.click(-1),
    };
    for (const [id, act] of Object.entries(buttons)) element(id).onclick = act;
    // After a click, Space is to play, and not to press that button again.
    addEventListener("click", ({ target, detail }) => detail && target instanceof HTMLButtonElement && target.blur());
    element("slider").oninput = () => this.goTo(element("slider").valueAsNumber);
    addEventListener("keydown", (event) => {
      const isTyping = event.target === element("answer"), key = isTyping && event.key === "Enter" ? "ArrowRight" : event.key;
      const edits = isTyping && !(element("answer").value ? /^(Page|Enter)/ : /^(Page|Enter|Arrow)/).test(event.key);
      const presses = key === " " && event.target instanceof HTMLButtonElement;
      if (!keys[key] || edits || presses || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[key]();
    });
    addEventListener("hashchange", () => this.followAddress());
    darkness.onchange = () => this.show();
    new ResizeObserver(() => this.show()).observe(element("stage"));
  }
}

/**
 * Commas part the numbers, unless spaces or semicolons already part as many as are wanted. Fractions are allowed.
 * @param {string} text @param {number} wanted
 */
function numbersIn(text, wanted) {
  const plain = text.replace(/[−–]/g, "-").replace(/[()[\]]|[^\s,;=]+\s*=/g, " ").replace(/\s*\/\s*/g, "/");
  const spaced = plain.split(/,?\s+|;/).filter(Boolean);
  const parts = spaced.length === wanted ? spaced : plain.split(/[\s,;]+/).filter(Boolean);
  return parts.map((part) => part.replace(",", ".").split("/").map(Number).reduce((above, below) => above / below));
}

unpack().then((lesson) => new Player(lesson));
