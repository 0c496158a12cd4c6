import {Controls} from './controls';

export default function HomePage() {
  return <Controls country="DE" />;
}
