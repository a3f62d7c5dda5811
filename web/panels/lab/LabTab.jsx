import { steady } from "../../app/store.js";
import { Welcome } from "../welcome/Welcome.jsx";
import { Attention } from "./Attention.jsx";
import { Corpus } from "./Corpus.jsx";
import { Examples } from "./Examples.jsx";
import { Generate } from "./Generate.jsx";
import { GradientCheck } from "./GradientCheck.jsx";
import { Interventions } from "./Interventions.jsx";
import { NextCharacter } from "./NextCharacter.jsx";
import { OwnProblem } from "./OwnProblem.jsx";
import { Prompt } from "./Prompt.jsx";
import { TestText } from "./TestText.jsx";
import { Training } from "./Training.jsx";
import { Chat } from "./tuning/Chat.jsx";
import { Pairs } from "./tuning/Pairs.jsx";

export function LabTab() {
  const { source, identity } = steady.value;
  const { asked_with: askedWith, example, pairs } = source;
  return (
    <>
      <Welcome />
      <div class="stack">
        <div class="first-screen">
          <Prompt />
          <Attention />
          <NextCharacter />
          <Training />
          <Interventions />
        </div>
        {pairs > 0 && <Chat />}
        {askedWith === "problem" && <OwnProblem key={example} />}
        {askedWith === "prompt" && <Generate />}
        {askedWith === "examples" && <Examples key={identity} />}
        <Corpus />
        {askedWith !== "problem" && <Pairs />}
        <TestText />
        <GradientCheck />
      </div>
    </>
  );
}
