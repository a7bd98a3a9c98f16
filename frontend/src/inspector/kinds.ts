import {
  ArrowRight,
  Blend,
  Circle,
  CircleDot,
  FlaskConical,
  GitFork,
  History,
  Layers,
  ListChecks,
  LogIn,
  LogOut,
  type LucideIcon,
  Play,
  Scale,
  Sigma,
  Spline,
  Users,
  Waypoints,
  Zap,
} from "lucide-react";
import type { Kind } from "../document/paths";

export const KINDS: Record<Kind, { label: string; icon: LucideIcon }> = {
  input: { label: "Input", icon: LogIn },
  group: { label: "Target group", icon: Users },
  value: { label: "Value", icon: Sigma },
  curve: { label: "Curve", icon: Spline },
  rule_set: { label: "Rule set", icon: ListChecks },
  fuzzy_output: { label: "Fuzzy output", icon: Blend },
  network: { label: "Network", icon: Waypoints },
  network_output: { label: "Network output", icon: CircleDot },
  consideration: { label: "Consideration", icon: Scale },
  action: { label: "Action", icon: Play },
  decision: { label: "Decision", icon: GitFork },
  outputs: { label: "Outputs", icon: LogOut },
  memory: { label: "Memory", icon: History },
  event: { label: "Event", icon: Zap },
  layer: { label: "Layer", icon: Layers },
  state: { label: "State", icon: Circle },
  transition: { label: "Transition", icon: ArrowRight },
  scenario: { label: "Scenario", icon: FlaskConical },
};

export interface FormProps {
  id: string;
  path: (string | number)[];
}
